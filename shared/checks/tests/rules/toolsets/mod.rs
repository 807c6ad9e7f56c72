mod drift;
mod exposed;
mod idle;

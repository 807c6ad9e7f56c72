mod deferred_in_use;
mod drift;
mod exposed;
mod idle;
mod idle_on_platform;

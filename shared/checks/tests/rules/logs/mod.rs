mod broken;
mod partial;
mod size;
mod unknown;

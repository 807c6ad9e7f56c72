mod cache;
mod context_file;
mod growth;
mod limits;
mod lost_tool;
mod memory;
mod outdated;
mod unmeasured;

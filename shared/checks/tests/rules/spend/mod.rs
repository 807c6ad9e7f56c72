mod budget;
mod cache;
mod growth;
mod job;
mod long_chat;
mod model;

mod deny_list;
mod duplicate_key;
mod emptied;
mod lists;
mod top_level;
mod unknown_platform;
mod unparsable;

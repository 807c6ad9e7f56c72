//! Pings for a monitor that follows the conventions of Healthchecks.

use crate::http::Post;

#[derive(Clone, Copy, Debug)]
pub enum Beat {
    Start,
    Success,
    /// Something could not be checked or delivered.
    Failure,
}

pub(crate) fn request(url: &str, beat: Beat) -> Post {
    let suffix = match beat {
        Beat::Start => "/start",
        Beat::Success => "",
        Beat::Failure => "/fail",
    };
    let query_start = url.find('?').unwrap_or(url.len());
    let (path, query) = url.split_at(query_start);
    Post {
        url: format!("{}{suffix}{query}", path.trim_end_matches('/')),
        headers: Vec::new(),
        body: String::new(),
    }
}

/// Healthchecks answers a ping that it ignores with status 200 too, as in "OK (not found)".
pub(crate) fn is_accepted(reply: &str) -> bool {
    !reply.starts_with("OK (")
}

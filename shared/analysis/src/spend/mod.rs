//! Where the tokens went, and what of that could be avoided.

mod account;
mod amount;
pub mod jobs;
mod pace;
pub mod predictions;
mod pricing;

pub use account::{Account, Entry, MONTH_DAYS, NEEDS, Payer, Period, Total, WEEK_DAYS};
pub use amount::{Amount, Scale};
pub use pace::Pace;
pub use pricing::{PriceSource, currency};

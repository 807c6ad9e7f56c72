//! The signatures that Feishu and DingTalk offer for custom bots.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use sha2::Sha256;
use std::time::Duration;

fn signed(key: &str, message: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("a key of any length");
    mac.update(message.as_bytes());
    BASE64_STANDARD.encode(mac.finalize().into_bytes())
}

/// Feishu makes the time and the secret the key, and signs the empty message.
pub(crate) fn sign_for_feishu(body: &mut Value, secret: &str, since_epoch: Duration) {
    let seconds = since_epoch.as_secs().to_string();
    if let Some(fields) = body.as_object_mut() {
        let signature = signed(&format!("{seconds}\n{secret}"), "");
        fields.insert("timestamp".to_owned(), seconds.into());
        fields.insert("sign".to_owned(), signature.into());
    }
}

pub(crate) fn sign_for_dingtalk(url: &mut String, secret: &str, since_epoch: Duration) {
    let milliseconds = since_epoch.as_millis();
    let signature = signed(secret, &format!("{milliseconds}\n{secret}"));
    let signature = utf8_percent_encode(&signature, NON_ALPHANUMERIC);
    let separator = if url.contains('?') { '&' } else { '?' };
    *url += &format!("{separator}timestamp={milliseconds}&sign={signature}");
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are from Python's hmac module.
    #[test]
    fn each_service_gets_its_own_form() {
        let time = Duration::from_millis(1_800_000_000_123);
        let mut body = serde_json::json!({"msg_type": "text"});
        sign_for_feishu(&mut body, "SECret", time);
        assert_eq!(body["timestamp"], "1800000000");
        assert_eq!(body["sign"], "2cS7QL2fwgdqyRjxHBuDf7FDDZVcYfmmsNfqLO4NZLo=");

        let mut url = "https://example.com/send?access_token=a".to_owned();
        sign_for_dingtalk(&mut url, "SECret", time);
        let query = "timestamp=1800000000123&sign=KziHpujSfVVtV3fRjUFsC3qav5xoNl2lrruV19WnN%2B8%3D";
        assert_eq!(
            url,
            format!("https://example.com/send?access_token=a&{query}")
        );
    }
}

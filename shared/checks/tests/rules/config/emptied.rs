use crate::support::*;

const RULE: &str = "config/emptied";

#[test]
fn a_blank_config_that_had_settings_is_an_error() {
    let mut home = home_with_config("\n");
    prompt_baseline(&mut home).had_settings = true;
    let finding = run(RULE, &home).assert_error("config.yaml");
    assert_eq!(keep(&finding), Some("prompt-size --update-baseline"));
}

#[test]
fn a_config_that_still_has_settings_is_clean() {
    let mut home = home_with_config("model: small\n");
    prompt_baseline(&mut home).had_settings = true;
    run(RULE, &home).assert_clean();
}

#[test]
fn a_config_that_never_had_settings_may_be_blank() {
    run(RULE, &home_with_config("\n")).assert_clean();
}

//! Kills, full disks and other users are in tests/live, which may use strace and mounts.

use crate::sandbox::Sandbox;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

const CONFIG: &str = "platform_toolsets: {cli: [file, web, todo, memory]}\n";

fn dropping(name: &str) -> String {
    format!("toolsets-sync --agent none --apply --platform cli --drop {name}")
}

#[test]
fn a_link_and_a_mode_stay_and_the_backup_is_private() {
    let sandbox = Sandbox::new("");
    let link = sandbox.home.join("config.yaml");
    let real = sandbox.home.join("dotfiles/hermes.yaml");
    sandbox.write("dotfiles/hermes.yaml", CONFIG);
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    sandbox.run(&dropping("web"));
    assert!(link.is_symlink() && !sandbox.read("config.yaml").contains("web"));
    assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o640);
    let backups = sandbox.tree("lean/backups");
    assert!(backups.values().any(|bytes| bytes == CONFIG.as_bytes()));
    assert!(
        backups
            .keys()
            .all(|path| path.metadata().unwrap().mode() & 0o077 == 0)
    );
}

#[test]
fn runs_at_once_all_take_effect() {
    let sandbox = Sandbox::new(CONFIG);
    std::thread::scope(|scope| {
        ["web", "todo", "memory"]
            .map(|name| scope.spawn(|| sandbox.run(&dropping(name))))
            .len()
    });
    assert_eq!(
        sandbox.read("config.yaml"),
        "platform_toolsets: {cli: [file]}\n"
    );
}

#[test]
fn a_rollback_does_not_discard_later_edits() {
    let sandbox = Sandbox::new(CONFIG);
    sandbox.run(&dropping("web"));
    let dropped = sandbox.read("config.yaml");
    let edited = dropped.replacen("file", "memory", 1);
    sandbox
        .write("config.yaml", &edited)
        .run("toolsets-sync --rollback")
        .says("has changed since");
    assert_eq!(sandbox.read("config.yaml"), edited);

    sandbox
        .write("config.yaml", dropped + "timezone: UTC\n")
        .run("toolsets-sync --rollback")
        .says("Undid");
    assert_eq!(
        sandbox.read("config.yaml"),
        format!("{CONFIG}timezone: UTC\n")
    );
}

#[test]
fn backups_are_limited_in_number() {
    let sandbox = Sandbox::new(CONFIG);
    for _ in 0..23 {
        sandbox.write("config.yaml", CONFIG).run(&dropping("web"));
    }
    assert_eq!(
        sandbox
            .home
            .join("lean/backups")
            .read_dir()
            .unwrap()
            .count(),
        20
    );
}

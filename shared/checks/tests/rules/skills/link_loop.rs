use crate::support::*;
use lean_snapshot::LinkLoop;

const RULE: &str = "skills/link-loop";

#[test]
fn a_loop_matters_if_a_skill_is_in_it() {
    let mut home = healthy_home();
    add_skill(&mut home, "home/chore");
    edit(&mut home.skills).loops.push(LinkLoop {
        link: "/hermes/skills/art/again".into(),
        folder: "/hermes/skills/art".into(),
    });
    run(RULE, &home).assert_clean();

    add_skill(&mut home, "art/poster");
    let finding = run(RULE, &home).assert_warning("skills/art/again");
    assert_says(&finding, "unlink /hermes/skills/art/again");
}

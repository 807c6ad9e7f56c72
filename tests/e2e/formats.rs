//! Each format keeps the user's text as text.

use crate::sandbox::Sandbox;

fn hostile() -> Sandbox {
    let sandbox = Sandbox::new("platform_toolsets:\n  cli: [file, fiel]\n").with_baseline();
    for folder in ["a", "b"] {
        sandbox.write(
            &format!("skills/{folder}/SKILL.md"),
            "---\nname: \"<script>@all\\n::error::[x](y)`\"\n---\nbody\n",
        );
    }
    sandbox
}

#[test]
fn html_is_one_page_without_script_or_link() {
    let page = hostile().run("weekly-checkup --format html");
    page.says("&lt;script&gt;")
        .lacks("<script")
        .lacks("href=")
        .lacks("src=")
        .says("class=\"idle\"")
        .says("prefers-color-scheme");
}

#[test]
fn markdown_and_annotations() {
    let sandbox = hostile();
    sandbox
        .run("weekly-checkup --format markdown")
        .says(r"\<script\>")
        .says(r"\[x\]")
        .says("| cli | ");
    let annotations = sandbox.run("weekly-checkup --format github");
    annotations
        .says("::warning file=my 家/config.yaml,line=2,title=config/unknown-toolset::")
        .lacks("\n::error");
}

#[test]
fn prometheus_labels_each_profile_and_counts_its_gaps() {
    let sandbox = hostile();
    sandbox.write("profiles/work/config.yaml", "a: [");
    let metrics = sandbox.run("weekly-checkup --format prometheus --all-profiles");
    metrics
        .says("hermes_lean_request_bytes{platform=\"cli\",profile=\"default\"} 11")
        .says("hermes_lean_gaps{profile=\"default\"} 0");
    metrics
        .says("hermes_lean_findings{profile=\"work\",rule=\"config/unparsable\",severity=\"error\"} 1")
        .says("hermes_lean_gaps{profile=\"work\"} 1");
}

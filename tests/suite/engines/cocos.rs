//! The Cocos components, run under Node.js on a stand-in for each version's engine.

use std::process::Command;

use super::stage::{in_project, run};
use crate::support;

#[test]
#[ignore = "needs the engines"]
fn cocos_components_follow_the_engines_uv_table() {
    for version in ["2", "3"] {
        for (pass, span) in [("uniform", "source"), ("uniform", "trimmed"), ("vertex", "source"), ("vertex", "trimmed")]
        {
            let effect = format!("assets/examples/rounded-cocos{version}.effect");
            let ran =
                support::uvscope(&in_project(""), &["fix", &effect, "--pass", pass, "--span", span, "--engine-code=-"]);
            assert_eq!(ran.status, 0, "{}", ran.stderr);
            let check = in_project("tests/engines/cocos/check.js");
            print!("{}", run(Command::new("node").arg(check).args([version, pass, span, &ran.stdout])));
        }
    }
}

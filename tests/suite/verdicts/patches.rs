//! Patches under each option, and wrong ones that the verification must catch.

use uvscope::check::{FixState, Verdict};
use uvscope::shader::fix::{self, Options, Pass, Patch};
use uvscope::shader::{Shader, Tuning};
use uvscope::sprite::{Filter, Sampling, Wrap};

use super::{check, with_checker};
use crate::shaders::{effect, fixtures, glsl, load};

fn broken(name: &str) -> Shader {
    Shader::load(&fixtures("broken").join(name), &[]).unwrap()
}

fn patch_for(shader: &Shader) -> Patch {
    fix::candidates(shader, &Tuning::default(), Default::default()).unwrap().remove(0)
}

fn text(patch: &Patch) -> String {
    String::from_utf8_lossy(&patch.files[0].1.bytes).into()
}

#[test]
fn a_wrong_patch_is_caught() {
    let shader =
        load(glsl("", "gl_FragColor = texture2D(u_texture, v_uv * 1.2 - 0.1) + texture2D(u_texture, v_uv.yx) * 0.1;"));
    let right = patch_for(&shader);
    let state = |mistakes: &[(&str, &str)]| {
        let mut patch = right.clone();
        for (from, to) in mistakes {
            assert!(text(&patch).contains(from), "{from} is not in {}", text(&patch));
            patch.files[0].1.bytes = text(&patch).replace(from, to).into_bytes().into();
        }
        with_checker(None, Options::default(), |checker| checker.verify(&shader, &Tuning::default(), &patch).unwrap().0)
    };
    assert_eq!(state(&[]), FixState::Verified);
    let no_half_texel = [("vec2(0.5)", "vec2(0.0)"), (" - 0.5", ""), (" + 0.5", "")];
    let turn_reversed = [("offset_.yx", "-offset_.yx")];
    let missed_read = [("+ uvs_texture2D(", "+ texture2D(")];
    let wrong_in_the_editor = [("if (uvs_size.x == 0.0) { return raw_; }", "")];
    for mistakes in [&no_half_texel[..], &turn_reversed, &missed_read, &wrong_in_the_editor, &[("uvs_locate(uv", "(")]]
    {
        assert_ne!(state(mistakes), FixState::Verified, "{mistakes:?}");
    }
}

#[test]
fn each_way_of_passing_the_frame_is_verified() {
    let vertex =
        ["parameter-named-like-the-uv.effect", "user-chunk.effect", "varying-from-vertex.gdshader", "gamemaker.fsh"];
    let region = ["included.gdshader", "fetched.gdshader", "difference-of-two-textures.gdshader"];
    for (name, pass) in
        vertex.map(|name| (name, Pass::Vertex)).into_iter().chain(region.map(|name| (name, Pass::Region)))
    {
        let report = check(&broken(name), None, Options { pass, ..Default::default() });
        assert_eq!(report.fix, FixState::Verified, "{name}: {:?}", report.fix_remark);
        assert_eq!(Pass::patched_into(&report.patch.unwrap().load().unwrap()), Some(pass), "{name}");
    }
    assert_eq!(Pass::patched_into(&broken(vertex[0])), None);
    assert_eq!(Pass::patched_into(&patch_for(&broken(vertex[2])).load().unwrap()), Some(Pass::Uniform));
    let in_vertex = check(&broken("hidden-read.gdshader"), None, Options { pass: Pass::Region, ..Default::default() });
    assert!(in_vertex.fix_remark.unwrap().starts_with("`REGION_RECT` is not available in `vertex()`"));
    let lit =
        load("shader_type canvas_item;\nvoid fragment() { COLOR.a *= UV.x; }\nvoid light() { LIGHT = vec4(UV.x); }\n");
    let in_light = check(&lit, None, Options { pass: Pass::Region, ..Default::default() });
    assert!(in_light.fix_remark.unwrap().starts_with("`REGION_RECT` is not available in `light()`"));
}

#[test]
fn each_sampler_setting_is_verified() {
    let plain = Sampling::default();
    for sampling in [
        Sampling { wrap: Wrap::Repeat, ..plain },
        Sampling { wrap: Wrap::Mirror, filter: Filter::Nearest, mipmaps: true },
    ] {
        for name in ["parameter-named-like-the-uv.effect", "hidden-read.gdshader", "macro-wraps-read.frag"] {
            let report = check(&broken(name), None, Options { sampling, ..Default::default() });
            assert_eq!(report.fix, FixState::Verified, "{name} {sampling:?}: {:?}", report.fix_remark);
        }
    }
}

#[test]
fn every_byte_outside_the_edits_stays() {
    let head = b"\xEF\xBB\xBFshader_type canvas_item; // \xD1\xF2\x95\x5C\r\n\r\n";
    let patch =
        patch_for(&load([&head[..], b"void fragment() {\r\n\tCOLOR.a *= UV.x ;  /* \xD1\xF2 UV */\r\n}"].concat()));
    let after = &patch.files[0].1.bytes;
    assert!(after.starts_with(head));
    assert!(after.ends_with(b"\r\nvoid fragment() {\r\n\tCOLOR.a *= uvs_toSprite(UV).x ;  /* \xD1\xF2 UV */\r\n}"));
    let text = text(&patch);
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert!(
        !text.contains("uvs_locate") && !text.contains("\n    "),
        "only the helpers that it needs, indented by tabs"
    );
}

#[test]
fn a_cocos_patch_keeps_its_uniforms_in_a_block_of_vec4s() {
    let text = text(&patch_for(&effect("rounded-cocos3.effect")));
    let block = text.split_once("uniform UvsAtlas {\n").unwrap().1.split_once("};").unwrap().0;
    assert_eq!(block.trim().lines().map(|line| line.trim().starts_with("highp vec4 ")).collect::<Vec<_>>(), [true; 3]);
}

#[test]
fn a_read_added_after_the_patch_is_mended_by_the_next_one() {
    let edited =
        text(&patch_for(&effect("rounded"))).replace("= color;", "= color * texture2D(u_texture, v_uv + 0.1);");
    let report = check(&load(edited), None, Options::default());
    assert_eq!((report.verdict, report.fix), (Verdict::Broken, FixState::Verified));
    assert_eq!(text(&report.patch.unwrap()).matches("uvscope: begin").count(), 1);
}

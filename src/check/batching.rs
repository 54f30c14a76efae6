//! Which sprites an engine draws in one call, and why each batch ends, under each remedy.

use std::ops::Range;

use crate::atlas::Layout;
use crate::atlas::dynamic::Cocos;
use crate::shader::fix::Pass;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Remedy {
    #[default]
    None,
    AtlasOff,
    /// Packable off for the sprites that carry the effect.
    Unpackable,
    Uniform,
    Vertex,
}

impl Remedy {
    pub const ALL: [Self; 5] = [Self::None, Self::AtlasOff, Self::Unpackable, Self::Uniform, Self::Vertex];

    /// How its patch gets the frame, if it is a patch.
    pub fn pass(self) -> Option<Pass> {
        match self {
            Self::Uniform => Some(Pass::Uniform),
            Self::Vertex => Some(Pass::Vertex),
            Self::None | Self::AtlasOff | Self::Unpackable => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Break {
    /// Nothing was drawn before it.
    First,
    Shader,
    Texture,
    /// The frame is a uniform, and this sprite's material is not the last one's.
    Uniform,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Indices in draw order.
    pub sprites: Range<usize>,
    /// Why it could not join the one before.
    pub reason: Break,
}

/// A sprite as the batcher sees it.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    /// The id of its own pixels.
    pub texels: u64,
    pub has_effect: bool,
}

/// `uniform_rule` is set if the effect takes its frame as a uniform. Cocos 2.4 then batches sprites whose values
/// are equal. 3.8 compares material objects, and each sprite that is given a value has its own.
pub fn batches(sprites: &[Drawn], layout: &Layout, uniform_rule: Option<Cocos>) -> Vec<Batch> {
    let texture = |at: usize| layout.slots[at].map(|placed| placed.page).map_err(|_| sprites[at].texels);
    let frame = |at: usize| layout.slots[at].ok().map(|placed| placed.frame);
    let mut batches: Vec<Batch> = Vec::new();
    for (at, sprite) in sprites.iter().enumerate() {
        let reason = match uniform_rule.filter(|_| sprite.has_effect) {
            _ if at == 0 => Some(Break::First),
            _ if sprite.has_effect != sprites[at - 1].has_effect => Some(Break::Shader),
            _ if texture(at) != texture(at - 1) => Some(Break::Texture),
            Some(Cocos::V2_4) => (frame(at) != frame(at - 1)).then_some(Break::Uniform),
            Some(Cocos::V3_8) => Some(Break::Uniform),
            None => None,
        };
        match reason {
            Some(reason) => batches.push(Batch { sprites: at..at + 1, reason }),
            None => batches.last_mut().expect("the first sprite starts one").sprites.end += 1,
        }
    }
    batches
}

//! One table of commands, from which the menus, tooltips, shortcuts and the list under `?` all come.

use std::borrow::Cow;

use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use rust_i18n::t;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    OpenFolder,
    OpenPath,
    NewProject,
    OpenSample,
    Save,
    SaveAs,
    Export,
    Quit,
    Undo,
    Redo,
    SelectAll,
    Remove,
    TogglePackable,
    ToggleEffect,
    ToggleAtlas,
    NextSprite,
    PreviousSprite,
    MoveUp,
    MoveDown,
    Sprites,
    Fence,
    Mesh,
    PlayPause,
    NextOverlay,
    Fit,
    ShowFix,
    Shortcuts,
    About,
}

struct Description {
    label: Cow<'static, str>,
    tooltip: Cow<'static, str>,
    shortcut: Option<(Modifiers, Key)>,
}

/// While this is held, the pictures in the atlas show the sprite alone.
pub const FLIP_KEY: Key = Key::R;

impl Command {
    pub const ALL: [Self; 29] = {
        use Command::*;
        [
            Open,
            OpenFolder,
            OpenPath,
            NewProject,
            OpenSample,
            Save,
            SaveAs,
            Export,
            Quit,
            Undo,
            Redo,
            SelectAll,
            Remove,
            TogglePackable,
            ToggleEffect,
            ToggleAtlas,
            NextSprite,
            PreviousSprite,
            MoveUp,
            MoveDown,
            Sprites,
            Fence,
            Mesh,
            PlayPause,
            NextOverlay,
            Fit,
            ShowFix,
            Shortcuts,
            About,
        ]
    };

    fn description(self) -> Description {
        const NONE: Modifiers = Modifiers::NONE;
        const CTRL: Modifiers = Modifiers::COMMAND;
        const BOTH: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
        let (label, tooltip, shortcut) = match self {
            Self::Open => (t!("Open…"), t!("Open images, atlases, shaders, meshes or a project"), Some((CTRL, Key::O))),
            Self::OpenFolder => {
                (t!("Open folder…"), t!("Open every image, atlas and shader below a folder"), Some((BOTH, Key::O)))
            }
            Self::OpenPath => {
                (t!("Open by path…"), t!("Type or paste the path of a file or folder"), Some((CTRL, Key::L)))
            }
            Self::NewProject => (t!("New project"), t!("Start again with nothing open"), Some((CTRL, Key::N))),
            Self::OpenSample => (t!("Sample scene"), t!("Start again with the sample sprites and the ripple"), None),
            Self::Save => {
                (t!("Save"), t!("Save the project, or the shader if you are editing it"), Some((CTRL, Key::S)))
            }
            Self::SaveAs => (t!("Save project as…"), t!("Save the project under a new name"), Some((BOTH, Key::S))),
            Self::Export => (
                t!("Export atlas…"),
                t!("Write the packable sprites as an atlas for your engine"),
                Some((CTRL, Key::E)),
            ),
            Self::Quit => (t!("Quit"), t!("Close uvscope"), Some((CTRL, Key::Q))),
            Self::Undo => (t!("Undo"), t!("Take back the last change, or the last applied fix"), Some((CTRL, Key::Z))),
            Self::Redo => (t!("Redo"), t!("Make the change again"), Some((BOTH, Key::Z))),
            Self::SelectAll => {
                (t!("Select all"), t!("Select every sprite that the filter shows"), Some((CTRL, Key::A)))
            }
            Self::Remove => (
                t!("Remove"),
                t!("Take the selected sprites out of the project; their files stay"),
                Some((NONE, Key::Delete)),
            ),
            Self::TogglePackable => (
                t!("Toggle packable"),
                t!("Keep the selected sprites out of the atlas, or let them in"),
                Some((NONE, Key::P)),
            ),
            Self::ToggleEffect => (
                t!("Toggle effect"),
                t!("Whether the scene draws the selected sprites with the shader"),
                Some((NONE, Key::E)),
            ),
            Self::ToggleAtlas => {
                (t!("Toggle dynamic atlas"), t!("Turn the engine's run-time packing on or off"), Some((NONE, Key::D)))
            }
            Self::NextSprite => (t!("Next sprite"), t!("Select the sprite below"), Some((NONE, Key::ArrowDown))),
            Self::PreviousSprite => (t!("Previous sprite"), t!("Select the sprite above"), Some((NONE, Key::ArrowUp))),
            Self::MoveUp => (
                t!("Draw earlier"),
                t!("Move the selected sprites up in the draw order"),
                Some((Modifiers::ALT, Key::ArrowUp)),
            ),
            Self::MoveDown => (
                t!("Draw later"),
                t!("Move the selected sprites down in the draw order"),
                Some((Modifiers::ALT, Key::ArrowDown)),
            ),
            Self::Sprites => (t!("Sprites"), t!("Sprites in an atlas, under a shader"), Some((NONE, Key::Num1))),
            Self::Fence => (t!("Fence"), t!("An arrow that scrolls along a wall"), Some((NONE, Key::Num2))),
            Self::Mesh => (t!("Mesh"), t!("A textured model beside its UV layout"), Some((NONE, Key::Num3))),
            Self::PlayPause => {
                (t!("Play or pause"), t!("Stop or start the time that shaders see"), Some((NONE, Key::Space)))
            }
            Self::NextOverlay => (t!("Next overlay"), t!("Step through the overlays"), Some((NONE, Key::V))),
            Self::Fit => {
                (t!("Fit"), t!("Fit every view to its content; a double click fits one"), Some((NONE, Key::F)))
            }
            Self::ShowFix => {
                (t!("Show fix"), t!("See the patch and the game code that goes with it"), Some((NONE, Key::X)))
            }
            Self::Shortcuts => {
                (t!("Shortcuts"), t!("List the keyboard and mouse shortcuts"), Some((NONE, Key::Questionmark)))
            }
            Self::About => (t!("About"), t!("The version, the licence and the graphics adapter"), None),
        };
        Description { label, tooltip, shortcut }
    }

    pub fn label(self) -> Cow<'static, str> {
        self.description().label
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.description().shortcut.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    pub fn shortcut_text(self, ui: &Ui) -> Option<String> {
        self.shortcut().map(|shortcut| if self == Self::Shortcuts { "?".into() } else { ui.format_shortcut(&shortcut) })
    }

    pub fn tooltip(self, ui: &Ui) -> String {
        let tooltip = self.description().tooltip;
        self.shortcut_text(ui).map_or_else(|| tooltip.to_string(), |keys| format!("{tooltip} ({keys})"))
    }

    /// The commands whose keys were pressed. While text is being typed, only those that are about files.
    pub fn pressed(context: &egui::Context) -> Vec<Self> {
        if !context
            .input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Key { pressed: true, .. })))
        {
            return Vec::new();
        }
        let (is_typing, has_focus) = (context.text_edit_focused(), context.memory(|memory| memory.focused().is_some()));
        let mut bound: Vec<(Self, KeyboardShortcut)> =
            Self::ALL.into_iter().filter_map(|command| Some((command, command.shortcut()?))).collect();
        bound.retain(|&(command, shortcut)| {
            // A control that was reached with Tab keeps the keys that work it.
            let works_controls = matches!(shortcut.logical_key, Key::Space | Key::ArrowUp | Key::ArrowDown);
            if is_typing { (command as usize) <= Self::Quit as usize } else { !(has_focus && works_controls) }
        });
        // egui lets Ctrl+Shift+Z match Ctrl+Z, so the longer ones go first.
        bound.sort_by_key(|(_, shortcut)| !(shortcut.modifiers.shift || shortcut.modifiers.alt));
        bound
            .into_iter()
            .filter(|(_, shortcut)| context.input_mut(|input| input.consume_shortcut(shortcut)))
            .map(|(command, _)| command)
            .collect()
    }

    /// As a line of a menu.
    pub fn menu_item(self, ui: &mut Ui, is_enabled: bool, chosen: &mut Vec<Self>) {
        let button = egui::Button::new(self.label()).shortcut_text(self.shortcut_text(ui).unwrap_or_default());
        chosen.extend(
            ui.add_enabled(is_enabled, button).on_hover_text(self.description().tooltip).clicked().then_some(self),
        );
    }

    pub fn button(self, ui: &mut Ui, chosen: &mut Vec<Self>) {
        chosen.extend(ui.button(self.label()).on_hover_text(self.tooltip(ui)).clicked().then_some(self));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_shortcut() {
        for (at, command) in Command::ALL.into_iter().enumerate() {
            assert_eq!(command as usize, at, "ALL lists every command, in order");
            let Some(shortcut) = command.shortcut() else { continue };
            assert_ne!(shortcut.logical_key, FLIP_KEY);
            assert!(Command::ALL[..at].iter().all(|other| other.shortcut() != Some(shortcut)), "{command:?} clashes");
        }
    }
}

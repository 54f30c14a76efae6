// Writes UV in vertex(), and leaves the read to Godot.
shader_type canvas_item;

void vertex() {
	UV = UV * 1.3 - vec2(0.21, 0.12);
}

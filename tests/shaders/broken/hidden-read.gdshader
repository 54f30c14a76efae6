shader_type canvas_item;
void vertex() {
	UV = UV * 2.0 - 0.5; // <- raw-uv outside-frame
}

shader_type canvas_item;
uniform vec4 tint : hint_color = vec4(1.0);
uniform float sway = 0.0;
void vertex() {
	VERTEX.x += (1.0 - UV.y) * sway * 8.0; // <- raw-uv
}

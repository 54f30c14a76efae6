shader_type canvas_item;
void fragment() {
	COLOR = texture(TEXTURE, UV) * texture(NORMAL_TEXTURE, UV).b;
	COLOR.a *= UV.x; // <- raw-uv
}

shader_type canvas_item;
varying vec2 shifted;
varying float height;
void vertex() {
	shifted = UV + TEXTURE_PIXEL_SIZE;
	height = UV.y;
}
void fragment() {
	COLOR = texture(TEXTURE, shifted); // <- outside-frame
	COLOR.r *= height; // <- raw-uv
}

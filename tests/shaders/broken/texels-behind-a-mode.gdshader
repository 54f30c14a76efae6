shader_type canvas_item;
uniform float glow = 0.0;
const float FULL = 40.0;
void fragment() {
	if (glow > FULL) {
		COLOR += texture(TEXTURE, UV + TEXTURE_PIXEL_SIZE * 3.0); // <- outside-frame
	}
}

shader_type canvas_item;
varying float gone;
void vertex() {
	gone = 1.0 - COLOR.a;
}
void fragment() {
	float rows = float(textureSize(TEXTURE, 0).y);
	COLOR.a *= step(gone, floor(UV.y * rows) / rows); // <- raw-uv
}

shader_type canvas_item;
#include "parts/edge.gdshaderinc"
void fragment() {
	COLOR.a = max(COLOR.a, beside(TEXTURE, UV, TEXTURE_PIXEL_SIZE));
}

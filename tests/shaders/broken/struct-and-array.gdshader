shader_type canvas_item;
struct Tap { vec2 at; float weight; };
const vec2 STEPS[2] = { vec2(1, 0), vec2(0, -1) };
void fragment() {
	COLOR = vec4(0);
	for (int i = 0; i < STEPS.length(); i++) {
		Tap tap = Tap(UV + STEPS[i] * 0.1, 0.5);
		COLOR += texture(TEXTURE, tap.at) * tap.weight; // <- texel-size outside-frame
	}
}

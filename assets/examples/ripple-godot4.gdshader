// Rings of water that spread from the centre, for Godot 4.
shader_type canvas_item;

uniform float amplitude : hint_range(0.0, 0.1) = 0.035;
uniform float frequency : hint_range(0.0, 60.0) = 22.0;
uniform float speed : hint_range(0.0, 10.0) = 3.0;

void fragment() {
	vec2 fromCentre = UV - 0.5;
	float radius = length(fromCentre);
	float wave = sin(radius * frequency - TIME * speed);
	vec2 uv = UV + fromCentre / (radius + 0.1) * wave * amplitude;
	COLOR = texture(TEXTURE, uv);
}

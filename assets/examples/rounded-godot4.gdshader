// Rounds the four corners, for Godot 4.
shader_type canvas_item;

uniform float radius : hint_range(0.0, 0.5) = 0.25;

void fragment() {
	vec2 intoCorner = max(abs(UV - 0.5) - (0.5 - radius), 0.0);
	float keep = 1.0 - smoothstep(radius, radius + 0.008, length(intoCorner));
	COLOR.a *= keep;
}

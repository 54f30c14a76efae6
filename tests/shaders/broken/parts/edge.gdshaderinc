float alpha_at(sampler2D from, vec2 at) {
	return texture(from, at).a; // <- outside-frame
}
float beside(sampler2D from, vec2 at, vec2 pixel) {
	return alpha_at(from, at + pixel * 2.0);
}

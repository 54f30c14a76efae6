// Reads past every edge, and shades by position so that a wrong turn or direction shows.
varying vec2 vUv;
uniform sampler2D map;

void main() {
    gl_FragColor = texture2D(map, vUv * 1.3 - vec2(0.21, 0.12)) * vec4(vUv, 1.0, 1.0);
}

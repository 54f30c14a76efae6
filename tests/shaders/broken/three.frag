#include <common>
uniform sampler2D map;
varying vec2 vUv;
void main() {
    gl_FragColor = texture2D(map, vUv);
    gl_FragColor.rgb *= sin(vUv.y * PI); // <- raw-uv
    #include <colorspace_fragment>
}

#define SHADER_NAME FADE
precision mediump float;
uniform sampler2D uMainSampler[%count%];
varying vec2 outTexCoord;
varying float outTexId;
varying vec4 outTint;
void main() {
    vec4 texture;
    %forloop%
    gl_FragColor = texture * outTint * outTexCoord.x; // <- raw-uv
}

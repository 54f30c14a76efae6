// node check.js VERSION PASS SPAN SOURCE: runs the text of a Cocos component, and checks what reaches the shader.
import assert from 'node:assert/strict';
import { transformSync } from 'esbuild';
import { cocos2, cocos3, Frame, Material, OPACITY, PAGE } from './stand-in.js';

const [version, pass, span, source] = process.argv.slice(2);
const { cc, draw } = version === '2' ? cocos2() : cocos3();
const module = { exports: {} };
const { code } = transformSync(source, { loader: 'ts', format: 'cjs', tsconfigRaw: { compilerOptions: { experimentalDecorators: true } } });
new Function('module', 'require', 'cc', code)(module, () => cc, cc);
const [Component] = Object.values(module.exports);
const shared = new Material();

// Of 80 by 50 pixels, 64 by 32 are kept: 5 were cut from the left, 11 from the right, 14 from the top, 4 from the bottom.
const TRIMMED = { rect: { x: 4, y: 6, width: 64, height: 32 }, source: { width: 80, height: 50 }, offset: { x: -3, y: -5 } };
const [size, trim] = span === 'source' ? [[80, 50], [5, 14, 11, 4]] : [[64, 32], [0, 0, 0, 0]];
const [left, top, right, bottom] = [trim[0] / size[0], trim[1] / size[1], 1 - trim[2] / size[0], 1 - trim[3] / size[1]];

function spawn() {
    const sprite = new (pass === 'vertex' ? Component : cc.Sprite)();
    sprite.start(shared);
    if (pass === 'uniform') Object.assign(new Component(), { owner: sprite }).onEnable();
    return sprite;
}

/** What the shader is given at each of the four corners. */
function corners({ vertices, format, material }) {
    return [0, 1, 2, 3].map((corner) => {
        const inputs = { ...material.properties };
        format.reduce((at, { name, num }) => {
            inputs[name.slice(2)] = vertices.slice(at, at + num);
            return at + num;
        }, corner * vertices.length / 4);
        return inputs;
    });
}

function assertNear(actual, expected, what) {
    assert.ok(expected.every((value, i) => Math.abs(value - actual[i]) < 1e-5), `${what}: ${actual} is not ${expected}`);
}

function check(drawn, { turned, flip, nearest }) {
    // 3.8 flips along the page's axes, so on a turned frame x and y change places.
    const mirrors = (axis) => flip.includes(version === '3' && turned ? { x: 'y', y: 'x' }[axis] : axis);
    corners(drawn).forEach(({ texCoord, color, uvs_frame: frame, uvs_size, uvs_trim }, corner) => {
        const what = JSON.stringify({ turned, flip, corner });
        const offset = [texCoord[0] - frame[0], texCoord[1] - frame[1]];
        if (uvs_size[2] > 0.5) offset.reverse();
        const expected = [(corner % 2 === 1) !== mirrors('x') ? right : left, (corner < 2) !== mirrors('y') ? bottom : top];
        assertNear([offset[0] / frame[2], offset[1] / frame[3]], expected, `UV at ${what}`);
        assertNear(uvs_size, [...size, Number(turned), Number(nearest)], `size at ${what}`);
        assertNear(uvs_trim, trim, `trim at ${what}`);
        if (version === '3') assert.equal(color[3], OPACITY);
    });
}

// The stand-in gives the engine's own figures for a turned 64 by 32 frame at (16, 32).
const known = new Frame(Number(version), { ...TRIMMED, turned: true, flip: '' });
known.pack();
assert.deepEqual([known.texture.width, ...known.uv], [PAGE.width, 0.0625, 0.25, 0.0625, 0.75, 0.1875, 0.25, 0.1875, 0.75]);

const rows = [false, true].flatMap((turned) => ['', 'x', 'y', 'xy'].map((flip) => ({ turned, flip, nearest: flip === 'x' })));
const frames = rows.map((row) => new Frame(Number(version), { ...TRIMMED, ...row }));
const sprites = rows.map(spawn);
// In the first round each frame is packed as it is drawn. In the second, each sprite takes another frame of that page.
for (const shift of [0, 5]) {
    sprites.forEach((sprite, i) => sprite.show(frames[(i + shift) % rows.length]));
    sprites.map(draw).forEach((drawn, i) => check(drawn, rows[(i + shift) % rows.length]));
    // One texture for the frames of each filter, so that a change of frame alone must be noticed.
    frames.forEach((frame, i) => frame.texture = frames[Number(rows[i].nearest)].texture);
    sprites.forEach(draw);
}
assert.deepEqual(shared.properties, new Material().properties, 'the shared material was changed');
if (pass === 'vertex' && version === '3') assert.ok(sprites.every((sprite) => draw(sprite).material === shared), 'the batch is broken');
console.log(`Cocos ${version} --pass ${pass} --span ${span}: right for ${rows.length} turns and flips`);

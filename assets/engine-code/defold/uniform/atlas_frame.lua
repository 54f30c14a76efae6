-- Defold: shows an image of an atlas on a sprite, and tells a shader patched by uvscope where it lies.
-- Give the material three constants of type User, all zero: uvs_frame, uvs_size and uvs_trim. Then:
--
--     local atlas_frame = require "main.atlas_frame"
--     atlas_frame.show("#sprite", "hero")
--     atlas_frame.show("#sprite", "run", 3)
--
-- Step a flipbook with show(): the engine steps its own after scripts have run, which would leave the constants
-- a frame behind. Give it a forward playback, and images that no earlier animation of the atlas uses, since
-- resource.get_atlas() says only where an animation starts.
local M = {}

-- True: 0..1 spans the untrimmed image. False: it spans the trimmed rectangle.
local SPANS_SOURCE = true

-- Set it if the material's sampler is nearest-filtered.
M.nearest = false

local atlases = {}

--- Call it after resource.set_atlas().
function M.forget()
	atlases = {}
end

local function read_atlas(path)
	if not atlases[path] then
		local data = resource.get_atlas(path)
		local atlas = { geometries = data.geometries, page = resource.get_texture_info(data.texture), animations = {} }
		for _, animation in ipairs(data.animations) do
			atlas.animations[animation.id] = animation
		end
		atlases[path] = atlas
	end
	return atlases[path]
end

-- The left, top, right and bottom of a list of x, y pairs.
local function bounds(points)
	local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
	for i = 1, #points, 2 do
		left, right = math.min(left, points[i]), math.max(right, points[i])
		top, bottom = math.min(top, points[i + 1]), math.max(bottom, points[i + 1])
	end
	return left, top, right, bottom
end

-- `vertices` are pixels of the image and `uvs` are pixels of the page, both from the top left.
-- Flipping swaps UVs between corners, so it changes nothing here.
local function frame_values(geometry, width, height, page)
	local xy, uv = geometry.vertices, geometry.uvs
	-- Any edge of the outline shows how the image is turned.
	local dx, dy, du, dv = xy[3] - xy[1], xy[4] - xy[2], uv[3] - uv[1], uv[4] - uv[2]
	local length = dx * dx + dy * dy
	local cos = math.floor((dx * du + dy * dv) / length + 0.5)
	local sin = math.floor((dx * dv - dy * du) / length + 0.5)
	-- In the shader, v runs up both the page and the sprite.
	local function raw(x, y)
		x, y = x - xy[1], y - xy[2]
		return (uv[1] + x * cos - y * sin) / page.width, 1 - (uv[2] + x * sin + y * cos) / page.height
	end

	local left, top, right, bottom = bounds(xy)
	local x0, y0, x1, y1 = left, top, right, bottom
	if SPANS_SOURCE then
		x0, y0, x1, y1 = 0, 0, width, height
	end
	local u0, v0 = raw(x0, y1)
	local u1, v1 = raw(x1, y0)
	local turned = sin ~= 0
	return vmath.vector4(u0, v0, turned and v1 - v0 or u1 - u0, turned and u1 - u0 or v1 - v0),
		vmath.vector4(x1 - x0, y1 - y0, turned and 1 or 0, M.nearest and 1 or 0),
		vmath.vector4(left - x0, y1 - bottom, x1 - right, top - y0)
end

--- Shows image `index` (from 1, the default) of the animation named `id`. The constants are this sprite's alone.
function M.show(url, id, index)
	index = index or 1
	local atlas = read_atlas(go.get(url, "image"))
	local animation = assert(atlas.animations[id], "the atlas has no animation " .. tostring(id))
	local count = animation.frame_end - animation.frame_start
	sprite.play_flipbook(url, hash(id), nil, { offset = (index - 0.5) / count, playback_rate = 0 })

	local geometry = atlas.geometries[animation.frame_start + index - 1]
	local frame, size, trim = frame_values(geometry, animation.width, animation.height, atlas.page)
	go.set(url, "uvs_frame", frame)
	go.set(url, "uvs_size", size)
	go.set(url, "uvs_trim", trim)
end

return M

//! Meshes: OBJ and glTF, the fence, the UV audit and the software rasteriser.

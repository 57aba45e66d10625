uniform highp sampler2D palette;

const int ENTRIES_PER_ROW = 256;

// Columns 0 to 2 are the rows of the entry's matrix; column 3 holds its other numbers.
mat4 palette_entry(int index) {
    // Rows are uploaded top first.
    ivec2 at = ivec2(4 * (index % ENTRIES_PER_ROW), textureSize(palette, 0).y - 1 - index / ENTRIES_PER_ROW);
    return mat4(texelFetch(palette, at, 0), texelFetch(palette, at + ivec2(1, 0), 0),
                texelFetch(palette, at + ivec2(2, 0), 0), texelFetch(palette, at + ivec2(3, 0), 0));
}


/* An OpenGL 3.3 core context, without a window. Prints its renderer, and compares every pixel with a model. */
#define GL_GLEXT_PROTOTYPES

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "host.h"

#define GLSL(...) "#version 330 core\n" #__VA_ARGS__

enum { SIZE = 16, LAYERS = 3 };

static const char PLAIN_COLOUR[] = GLSL(flat in vec4 tint; out vec4 colour; void main() { colour = tint; });

static GLuint texture;

static void open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EXPECT(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    EGLint core_3_3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                         EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    EXPECT(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    puts((const char *)glGetString(GL_RENDERER));

    GLuint vertices, framebuffer;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, SIZE, SIZE, LAYERS, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glViewport(0, 0, SIZE, SIZE);
}

/* The geometry shader and the name of the captured output may be null. */
static void use(const char *vertex, const char *geometry, const char *fragment, const char *captured) {
    const char *sources[] = {vertex, geometry, fragment};
    GLenum stages[] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    GLuint program = glCreateProgram();
    for (size_t i = 0; i < COUNT(stages); i++) {
        if (sources[i]) {
            GLuint shader = glCreateShader(stages[i]);
            glShaderSource(shader, 1, &sources[i], NULL);
            glCompileShader(shader);
            glAttachShader(program, shader);
        }
    }
    glTransformFeedbackVaryings(program, captured != NULL, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    EXPECT(glGetError() == GL_NO_ERROR);
}

static GLuint bind_buffer(GLenum target, GLsizeiptr size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

static GLuint begin_query(GLenum target) {
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    return query;
}

static GLuint end_query(GLenum target, GLuint query) {
    GLuint result;
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    return result;
}

/* The model gives 0xAABBGGRR. The target is cleared for the next check. */
static void expect_pixels(uint32_t (*model)(int x, int y, int layer)) {
    uint32_t pixels[LAYERS * SIZE * SIZE];
    glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
    EXPECT(glGetError() == GL_NO_ERROR);
    for (size_t i = 0; i < COUNT(pixels); i++) {
        EXPECT(pixels[i] == model(i % SIZE, i / SIZE % SIZE, i / SIZE / SIZE));
    }
    glClear(GL_COLOR_BUFFER_BIT);
}

static uint32_t squares(int x, int y, int layer) {
    return x / 4 == y / 4 ? 0xFF000000 | (1 + layer) * 0x3300 | x / 4 * 0x55 : 0;
}

static void geometry_shader_makes_squares_in_each_layer(void) {
    use(GLSL(out vec2 corner; void main() { corner = vec2(gl_VertexID) / 2 - 1; }),
        GLSL(layout(points) in; layout(triangle_strip, max_vertices = 12) out;
             in vec2 corner[]; flat out vec4 tint;
             void main() {
                 for (int layer = 0; layer < 3; layer++) {
                     for (int i = 0; i < 4; i++) {
                         gl_Layer = layer;
                         gl_Position = vec4(corner[0] + vec2(i & 1, i >> 1) / 2, 0, 1);
                         tint = vec4(gl_PrimitiveIDIn / 3.0, (1 + layer) / 5.0, 0, 1);
                         EmitVertex();
                     }
                     EndPrimitive();
                 }
             }),
        PLAIN_COLOUR, NULL);
    GLuint samples = begin_query(GL_SAMPLES_PASSED);
    glDrawArrays(GL_POINTS, 0, 4);
    EXPECT(end_query(GL_SAMPLES_PASSED, samples) == 4 * 4 * 4 * LAYERS);
    expect_pixels(squares);
}

static void feedback_captures_what_a_geometry_shader_keeps(void) {
    use(GLSL(out int number; void main() { number = gl_VertexID; }),
        GLSL(layout(lines_adjacency) in; layout(points, max_vertices = 1) out;
             in int number[]; flat out ivec2 ends;
             void main() {
                 ends = ivec2(number[0], number[3]);
                 if (number[0] % 3 != 0) {
                     EmitVertex();
                 }
             }),
        NULL, "ends");
    GLint expected[] = {1, 4, 2, 5, 4, 7, 5, 8, 7, 10}, captured[COUNT(expected)];
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bind_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof captured, NULL));
    glEnable(GL_RASTERIZER_DISCARD);
    GLuint generated = begin_query(GL_PRIMITIVES_GENERATED);
    GLuint written = begin_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_LINE_STRIP_ADJACENCY, 0, 12);
    glEndTransformFeedback();
    EXPECT(end_query(GL_PRIMITIVES_GENERATED, generated) == 6);
    EXPECT(end_query(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written) == 5);
    glDisable(GL_RASTERIZER_DISCARD);
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof captured, captured);
    EXPECT(memcmp(captured, expected, sizeof expected) == 0);
}

static const uint32_t STRIPES[] = {0xFF102030, 0x80FF00FF};

/* The blend keeps all channels but green, and the clip distance keeps the lower twelve rows. */
static uint32_t stripes(int x, int y, int layer) {
    return layer == 0 && y < 12 ? STRIPES[x / 8] & 0xFFFF00FF : 0;
}

static void instances_are_clipped_and_blended_from_two_sources(void) {
    use(GLSL(layout(location = 0) in vec4 stripe; flat out vec4 tint;
             void main() {
                 gl_Position = vec4(((gl_VertexID & 1) + gl_InstanceID) / 2.0 - 1, (gl_VertexID & 2) - 1, 0, 1);
                 gl_ClipDistance[0] = 0.5 - gl_Position.y;
                 tint = stripe;
             }),
        NULL,
        GLSL(flat in vec4 tint; layout(location = 0) out vec4 colour; layout(location = 0, index = 1) out vec4 factor;
             void main() { colour = tint; factor = vec4(1, 0, 1, 1); }),
        NULL);
    bind_buffer(GL_ARRAY_BUFFER, sizeof STRIPES, STRIPES);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glVertexAttribDivisor(0, 2);
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC1_COLOR, GL_ZERO);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 4);
    expect_pixels(stripes);
}

static uint32_t white_in_second_layer(int x, int y, int layer) {
    (void)x, (void)y;
    return layer == 1 ? 0xFFFFFFFF : 0;
}

static void layer_is_ignored_in_a_target_without_layers(void) {
    use(GLSL(void main() {}),
        GLSL(layout(points) in; layout(triangle_strip, max_vertices = 4) out; flat out vec4 tint;
             void main() {
                 for (int i = 0; i < 4; i++) {
                     gl_Layer = 2;
                     gl_Position = vec4(vec2(i & 1, i >> 1) * 2 - 1, 0, 1);
                     tint = vec4(1);
                     EmitVertex();
                 }
             }),
        PLAIN_COLOUR, NULL);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1);
    glDrawArrays(GL_POINTS, 0, 1);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    expect_pixels(white_in_second_layer);
}

int main(void) {
    open_context();
    glClear(GL_COLOR_BUFFER_BIT);
    geometry_shader_makes_squares_in_each_layer();
    layer_is_ignored_in_a_target_without_layers();
    feedback_captures_what_a_geometry_shader_keeps();
    instances_are_clipped_and_blended_from_two_sources();
    return EXIT_SUCCESS;
}

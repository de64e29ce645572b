/**
 * The renderer, which collects a rendering's draws into scenes. The workers take each scene through the front end by
 * chunks, and then through the back end by tiles.
 */
@NullMarked
package org.bromo.rasterizer.draw;

import org.jspecify.annotations.NullMarked;

// Package attention is one head's scaled dot-product attention and its gradient, in float32.
// It is empty in a build without SIMD.
package attention

// Package lessons holds the workshop's lessons. A file's name is its number, a hyphen, and the id
// under which progress is saved, so a lesson can change its number but must keep its id.
package lessons

import "embed"

// Files are the lessons, in order.
//
//go:embed *.redis
var Files embed.FS

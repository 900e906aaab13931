// main > (*cloth).weave > (inlined) pick.
package main

type cloth struct{ pattern uint64 }

func pick(pattern, left uint64) uint64 {
	return (pattern*6364136223846793005 + 1) / (left | 1)
}

//go:noinline
func (c *cloth) weave() {
	for left := uint64(24000000); left != 0; left-- {
		c.pattern = pick(c.pattern, left)
	}
}

func main() {
	(&cloth{}).weave()
}

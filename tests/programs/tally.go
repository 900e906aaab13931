// Variables as Go describes them. It is never run.
package main

type tally struct {
	total int64
	steps []int32
}

//go:noinline
func add(t *tally) int64 {
	sum := t.total
	for _, step := range t.steps {
		sum += int64(step)
	}
	return sum
}

func main() {
	println(add(&tally{}))
}

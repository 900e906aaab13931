package main

import "os"

type tower struct{ floors int }

func brick(n int) int {
	return n*n + len(os.Args) // @brick is inlined
}

//go:noinline
func (t *tower) part(n int) int {
	return brick(n) + t.floors // @brick_call is here
}

func main() {
	os.Exit((&tower{}).part(0))
}

// A small service's work, spread over a few hundred functions of Go's library. The argument is the percentage
// of the usual number of times that orders are ranked, which plants a slowdown of a known size.
package main

import (
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"sort"
	"strconv"
)

type order struct {
	Name  string
	Price int
}

var wanted = regexp.MustCompile(`item-\d*7\d*"`)

//go:noinline
func rank(orders []order, times int) {
	for i := 0; i < times; i++ {
		sort.Slice(orders, func(a, b int) bool { return orders[a].Price*(i+3)%1009 < orders[b].Price*(i+3)%1009 })
	}
}

func main() {
	percent, _ := strconv.Atoi(os.Args[1])
	packer, _ := flate.NewWriter(io.Discard, 6)
	for round := 0; round < 20; round++ {
		orders := make([]order, 2000)
		for i := range orders {
			orders[i] = order{fmt.Sprint("item-", i*round), i * 7919 % 10007}
		}
		rank(orders, percent/10)
		text, _ := json.Marshal(orders)
		wanted.FindAll(text, -1)
		packer.Write(text)
		json.Unmarshal(text, &orders)
	}
}

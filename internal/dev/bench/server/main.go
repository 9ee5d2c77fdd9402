// Command server is the load of `make bench`: a stdio MCP server that answers
// with prepared bytes, so that the client's time is what is measured.
//
//	server [-tools N] [-size BYTES] [-burst N]   serve echo, big, big_json, burst and made-up tools
//	server -prepared                             answer every tool call with the same bytes, without decoding it
//	server -relay COMMAND [ARG...]               copy bytes to and from another server
//	server -capture FILE -records N              write a capture
package main

import (
	"cmp"
	"flag"
	"io"
	"log"
	"os"
	"os/exec"
)

func main() {
	tools := flag.Int("tools", 20, "how many tools to list, including the four that work")
	size := flag.Int("size", 0, "the bytes of text in the results of big and big_json, prepared at the start "+
		"(default 10 MB, prepared on the first call)")
	burst := flag.Int("burst", 1000, "how many notifications burst sends if it is given no count")
	prepared := flag.Bool("prepared", false, "answer every tool call with the same bytes")
	relayed := flag.Bool("relay", false, "only copy bytes to and from the command that follows")
	path := flag.String("capture", "", "write a capture to this new file, and exit")
	records := flag.Int("records", 1_000_000, "how many records the capture has")
	flag.Parse()

	var err error
	switch {
	case *relayed && flag.NArg() > 0:
		err = relay(flag.Args())
	case *relayed || flag.NArg() > 0:
		flag.Usage()
		os.Exit(2)
	case *prepared:
		err = servePrepared(os.Stdin, os.Stdout)
	case *path != "":
		err = writeCapture(*path, *records)
	default:
		s := newServer(*tools, cmp.Or(*size, 10_000_000), *burst)
		if *size > 0 {
			s.big() // prepares the result
			s.bigJSON()
		}
		err = s.serve(os.Stdin, os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func relay(command []string) error {
	child := exec.Command(command[0], command[1:]...)
	// The wrappers hide that these are files, which the child would otherwise inherit directly.
	child.Stdin = struct{ io.Reader }{os.Stdin}
	child.Stdout = struct{ io.Writer }{os.Stdout}
	child.Stderr = os.Stderr
	return child.Run()
}

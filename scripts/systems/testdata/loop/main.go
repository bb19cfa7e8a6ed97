// Loop is a program for scansh --check that needs no client library. Its argument says what it does.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

func main() {
	switch os.Args[1] {
	case "whole":
		scan(false)
	case "first-page":
		scan(true)
	case "leave-child":
		leaveChild(os.Args[2])
	case "child":
		conn := must(net.Dial("tcp", os.Args[2]))
		fmt.Println("connected")
		_, _ = io.Copy(io.Discard, conn)
	}
}

func scan(stopEarly bool) {
	conn := must(net.Dial("tcp", net.JoinHostPort(os.Getenv("REDIS_HOST"), os.Getenv("REDIS_PORT"))))
	in := bufio.NewReader(conn)
	for cursor := "0"; ; {
		fmt.Fprintf(conn, "SCAN %s MATCH %s\r\n", cursor, os.Getenv("SCAN_PATTERN"))
		readLength(in)
		cursor = readString(in)
		for range readLength(in) {
			fmt.Println(readString(in))
		}
		if cursor == "0" || stopEarly {
			return
		}
	}
}

// leaveChild ends while a child of its own holds a connection to address.
func leaveChild(address string) {
	child := exec.Command(must(os.Executable()), "child", address)
	output := must(child.StdoutPipe())
	if err := child.Start(); err != nil {
		log.Fatal(err)
	}
	must(bufio.NewReader(output).ReadString('\n'))
}

func readLength(in *bufio.Reader) int {
	return must(strconv.Atoi(strings.TrimSpace(must(in.ReadString('\n'))[1:])))
}

func readString(in *bufio.Reader) string {
	text := make([]byte, readLength(in)+len("\r\n"))
	must(io.ReadFull(in, text))
	return strings.TrimSuffix(string(text), "\r\n")
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

package network

import (
	"net"
	"os"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestResetAndRefusedConnectionsAreRecognized(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	client := must(net.Dial("tcp", listener.Addr().String()))
	defer func() { _ = client.Close() }()
	server := must(listener.Accept()).(*net.TCPConn)
	_ = server.SetLinger(0) // so that closing resets the connection
	_ = server.Close()
	var err error
	for err == nil {
		_, err = client.Write([]byte("a"))
	}
	if !IsReset(err) && !IsBrokenPipe(err) || IsRefused(err) {
		t.Errorf("writing: %v", err)
	}

	_ = listener.Close()
	if _, err := net.Dial("tcp", listener.Addr().String()); !IsRefused(err) || IsReset(err) {
		t.Errorf("dialling: %v", err)
	}
}

func TestABrokenPipeIsRecognized(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	_ = reader.Close()
	if _, err := writer.WriteString("a"); !IsBrokenPipe(err) {
		t.Errorf("got %v", err)
	}
}

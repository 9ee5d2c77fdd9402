package network

import (
	"context"
	"net"
	"net/http/httptrace"
	"net/netip"
	"sync/atomic"
)

type peerKey struct{}

// WatchPeer returns a context for an HTTP request, which notes the address that the request is sent to.
func WatchPeer(ctx context.Context) context.Context {
	peer := new(atomic.Pointer[net.TCPAddr])
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		address, _ := got.Conn.RemoteAddr().(*net.TCPAddr)
		peer.Store(address)
	}}
	return httptrace.WithClientTrace(context.WithValue(ctx, peerKey{}, peer), trace)
}

// Peer returns the address that WatchPeer noted, or the zero address.
func Peer(ctx context.Context) netip.Addr {
	peer, ok := ctx.Value(peerKey{}).(*atomic.Pointer[net.TCPAddr])
	if !ok {
		return netip.Addr{}
	}
	return peer.Load().AddrPort().Addr().Unmap()
}

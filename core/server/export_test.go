package server

// WithTaskBytes lowers the limit on the bytes that tasks hold.
func WithTaskBytes(bytes int) Option { return func(s *Server) { s.maxTaskBytes = bytes } }

package kustomize

import "slices"

// scope is the members that the links of one stage choose from.
type scope struct {
	members []*member
	// byName holds the members that have ever had each name. It is made when it is first needed.
	byName map[string][]*member
	// successors holds what patches have made of members. It is nil for one that is deleted.
	successors map[*member]*member
	// found, if set, keeps what each selection has found, for a scope that many documents share.
	found map[selection][]hit
}

func (s *scope) candidates(wanted selection) []*member {
	if !wanted.hasLiteralName() {
		return s.members
	}
	if s.byName == nil {
		s.byName = make(map[string][]*member, len(s.members))
		for _, m := range s.members {
			for at := m; at != nil; at = at.earlier {
				if known := s.byName[at.Name]; len(known) == 0 || known[len(known)-1] != m {
					s.byName[at.Name] = append(known, m)
				}
			}
		}
	}
	return s.byName[wanted.name]
}

// replace takes effect when the stage is over.
func (s *scope) replace(old, successor *member) {
	if s.successors == nil {
		s.successors = map[*member]*member{}
	}
	s.successors[old] = successor
}

// afterPatches returns the scope as the patches of its stage have left it.
func (s *scope) afterPatches() *scope {
	if s.successors == nil {
		return s
	}
	members := slices.Clone(s.members)
	for i, m := range members {
		if successor, isReplaced := s.successors[m]; isReplaced {
			members[i] = successor
		}
	}
	return &scope{members: slices.DeleteFunc(members, func(m *member) bool { return m == nil })}
}

foreach name : ['call-waiting', 'code', 'never-locks', 'note']
  scenarios += 'xband' / name
endforeach

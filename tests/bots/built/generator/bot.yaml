build: [sh, build.sh]

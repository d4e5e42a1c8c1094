% Writes the files in this folder: octave-cli write.m
x = [1 2 3; 4 5 6.5]; z = [1+2i, 3]; n = int64(9007199254740992) + 1; b = [true false]; t = 'hello';
c = {1, 'two'}; s.a = single(1.5); s.inner.k = int32(7); e = zeros(0, 3); p = sparse([1 3], [2 1], [5 6]);
save('-v6', 'v6.mat'); save('-v7', 'v7.mat'); save('-hdf5', 'octave.h5');
x(2, 1) = 40; z(1) = 1+2.5i; save('-v7', 'changed.mat');

// The few names of Unity's that Arrow.cs uses. The object only adds up how far it has turned and moved.

namespace UnityEngine
{
    public struct Vector3
    {
        public float z;
        public static Vector3 zero => new Vector3();
    }

    public class Transform
    {
        public Vector3 position;
        public float turned;
        public void Rotate(float x, float y, float z) => turned += y;
        public void Translate(float x, float y, float z) => position.z += z;
    }

    public class MonoBehaviour
    {
        public Transform transform = new Transform();
    }

    public static class Time
    {
        public static float deltaTime => 1;
    }
}
